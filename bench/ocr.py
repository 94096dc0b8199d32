"""The peer of `lacuna text` on pictures: the same networks under onnxruntime, with PaddleOCR's settings.

    ocr.py MODELS PICTURE...

Prints the lines that it reads and, last, the CPU time that it took once the networks were loaded.
"""

import sys
import time
from collections.abc import Iterator
from pathlib import Path

import cv2
import numpy as np
import onnxruntime

MEAN, DEVIATION = np.float32([0.485, 0.456, 0.406]), np.float32([0.229, 0.224, 0.225])
SIDE, THRESHOLD, LEAST_SCORE, UNCLIP, LINE_HEIGHT = 960, 0.2, 0.45, 1.4, 48


def load(path: Path) -> onnxruntime.InferenceSession:
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads, options.log_severity_level = 1, 3
    return onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def run(network: onnxruntime.InferenceSession, image: np.ndarray) -> np.ndarray:
    return network.run(None, {network.get_inputs()[0].name: image.transpose(2, 0, 1)[None]})[0][0]


def find_lines(detector: onnxruntime.InferenceSession, image: np.ndarray) -> Iterator[np.ndarray]:
    """Yields the corners of each line: bottom left, top left, top right and bottom right."""
    size = np.float32(image.shape[1::-1])
    reduced = np.maximum(np.round(size * min(SIDE / size.max(), 1.5) / 32), 1) * 32
    small = cv2.resize(image, reduced.astype(int).tolist(), interpolation=cv2.INTER_AREA)
    scores = run(detector, (small / np.float32(255) - MEAN) / DEVIATION)[0]
    for contour in cv2.findContours(np.uint8(scores > THRESHOLD), cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        centre, (width, height), angle = cv2.minAreaRect(contour)
        x, y, across, down = cv2.boundingRect(contour)
        inside = scores[y : y + down, x : x + across]
        if min(width, height) < 3 or inside[inside > THRESHOLD].mean() < LEAST_SCORE:
            continue
        if abs(angle) > 45:
            width, height, angle = height, width, angle - np.copysign(90, angle)
        growth = UNCLIP * width * height / (width + height)
        yield cv2.boxPoints((centre, (width + growth, height + growth), angle)) * size / reduced


def read_line(recogniser: onnxruntime.InferenceSession, image: np.ndarray, corners: np.ndarray) -> np.ndarray:
    """Returns the classes of a line's characters."""
    aspect = np.linalg.norm(corners[2] - corners[1]) / np.linalg.norm(corners[0] - corners[1])
    width = 8 * max(round(aspect * LINE_HEIGHT / 8), 2)
    warp = cv2.getAffineTransform(corners[:3], np.float32([[0, LINE_HEIGHT], [0, 0], [width, 0]]))
    strip = cv2.warpAffine(image, warp, (width, LINE_HEIGHT), borderMode=cv2.BORDER_REPLICATE)
    classes = run(recogniser, strip / np.float32(127.5) - 1).argmax(axis=1)
    return classes[(classes != 0) & (np.diff(classes, prepend=0) != 0)]


def main(models: Path, pictures: list[str]) -> None:
    cv2.setNumThreads(1)
    detector, recogniser = load(models / "detector.onnx"), load(models / "recogniser.onnx")
    alphabet = ["", *(models / "characters.txt").read_text("utf-8").removesuffix("\n").split("\n"), " "]
    start = time.process_time()
    for path in pictures:
        image = cv2.imread(path)
        for corners in find_lines(detector, image):
            print("".join(alphabet[i] for i in read_line(recogniser, image, corners)))
    print(f"{time.process_time() - start:.3f}s")


if __name__ == "__main__":
    main(Path(sys.argv[1]), sys.argv[2:])
