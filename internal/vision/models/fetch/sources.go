package main

import (
	"errors"
	"strings"

	"go.yaml.in/yaml/v4"
)

// A source is a file as its makers publish it on Hugging Face.
type source struct {
	name                       string // under which it is embedded; package models has the same list
	repository, revision, file string
	sha256                     string
	// aliases are other names that it may have in a folder. The first is the one that a download gets.
	aliases []string
}

func sources() []source {
	const recogniser, revision = "PaddlePaddle/PP-OCRv6_tiny_rec_onnx", "2612ab37152ae0a677521bae4e1e3d4fb4cf7c30"
	return []source{{
		"detector.onnx",
		"PaddlePaddle/PP-OCRv6_tiny_det_onnx", "2ba1506c0380b8f0b03dd142459aac66d4421f6c", "inference.onnx",
		"193bab7a04fca699a6c82e6abb5b81bdb28177f0abd4062552b04908dafb19f8",
		[]string{"PP-OCRv6_tiny_det.onnx"},
	}, {
		"recogniser.onnx",
		recogniser, revision, "inference.onnx",
		"9ef676d6ed3c88256a2d92c640c44f25b0c40947e111b14b8be8f594091563e6",
		[]string{"PP-OCRv6_tiny_rec.onnx", "PP-OCRv6_tiny_rec_fp16.onnx"},
	}, {
		"characters.txt",
		recogniser, revision, "inference.yml",
		"66170210bad538e83fff3c4a3867e547d6bf20b50d64b20347c4b913f3034ea1",
		[]string{"PP-OCRv6_tiny_rec.yml", "ppocrv6_tiny_dict.txt"},
	}, {
		"faces.onnx",
		"opencv/face_detection_yunet", "3cc26e7f1014a5ee5d74a42acee58bafc9d0a310", "face_detection_yunet_2023mar.onnx",
		"8f2383e4dd3cfbb4553ea8718107fc0423210dc964f9f4280604804ed2552fa4",
		[]string{"face_detection_yunet_2023mar.onnx", "yunet_n_dynamic.onnx"},
	}}
}

// charactersOf turns the recogniser's configuration into its characters, one a line.
func charactersOf(configuration []byte) ([]byte, error) {
	var parsed struct {
		PostProcess struct {
			Characters []string `yaml:"character_dict"`
		} `yaml:"PostProcess"`
	}
	if err := yaml.Unmarshal(configuration, &parsed); err != nil {
		return nil, err
	}
	if len(parsed.PostProcess.Characters) == 0 {
		return nil, errors.New("the recogniser's configuration has no PostProcess.character_dict")
	}
	return []byte(strings.Join(parsed.PostProcess.Characters, "\n") + "\n"), nil
}
