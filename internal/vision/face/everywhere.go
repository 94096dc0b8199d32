package face

import (
	"context"
	"image"
	"image/color"
	"slices"

	"golang.org/x/image/draw"
	"golang.org/x/image/math/f64"
)

// FindAll is Find for a picture that may lie on its side or upside down, and whose faces may be small.
// It leaves out the faces that are blacked out already.
func (f *Finder) FindAll(ctx context.Context, picture image.Image) (faces []image.Rectangle, _ error) {
	for _, v := range viewsOf(picture.Bounds()) {
		found, err := f.Find(ctx, v.draw(picture))
		if err != nil {
			return nil, err
		}
		for _, box := range found {
			box = v.inPicture(box)
			isSame := func(known image.Rectangle) bool { return middleOf(box).Overlaps(middleOf(known)) }
			if at := slices.IndexFunc(faces, isSame); at >= 0 {
				faces[at] = faces[at].Union(box)
			} else if !isBlank(picture, middleOf(box)) {
				faces = append(faces, box)
			}
		}
	}
	return faces, nil
}

// A view is an area of a picture, after so many quarter turns.
type view struct {
	area  image.Rectangle
	turns int
}

// viewsOf returns the whole picture each way up and, if it is large, nine overlapping tiles.
func viewsOf(bounds image.Rectangle) []view {
	views := []view{{bounds, 0}, {bounds, 1}, {bounds, 2}, {bounds, 3}}
	if max(bounds.Dx(), bounds.Dy()) <= 2*longSide {
		return views
	}
	const across = 3
	tile := bounds.Size().Mul(2).Div(5)
	stride := bounds.Size().Sub(tile).Div(across - 1)
	for i := range across * across {
		corner := bounds.Min.Add(image.Pt(i%across*stride.X, i/across*stride.Y))
		views = append(views, view{area: image.Rectangle{corner, corner.Add(tile)}})
	}
	return views
}

// scaled returns the size at which a view is drawn before it is turned, and the scale of that.
func (v view) scaled() (size image.Point, scale float64) {
	const samples = 2 // to a side of each of the network's pixels, which Find averages
	scale = min(samples*longSide/float64(max(v.area.Dx(), v.area.Dy())), 1)
	return image.Pt(max(int(float64(v.area.Dx())*scale), 1), max(int(float64(v.area.Dy())*scale), 1)), scale
}

func (v view) draw(picture image.Image) image.Image {
	size, k := v.scaled()
	m := f64.Aff3{k, 0, -k * float64(v.area.Min.X), 0, k, -k * float64(v.area.Min.Y)}
	for range v.turns { // clockwise: (x, y) goes to (height - y, x)
		m = f64.Aff3{-m[3], -m[4], float64(size.Y) - m[5], m[0], m[1], m[2]}
		size = image.Pt(size.Y, size.X)
	}
	out := image.NewRGBA(image.Rectangle{Max: size})
	if k == 1 && v.turns == 0 { // Transform misplaces a plain copy of an area whose corner is off the diagonal
		draw.Draw(out, out.Rect, picture, v.area.Min, draw.Src)
	} else {
		draw.ApproxBiLinear.Transform(out, m, picture, v.area, draw.Src, nil)
	}
	return out
}

// inPicture maps a box in what draw returns back to the picture.
func (v view) inPicture(box image.Rectangle) image.Rectangle {
	size, k := v.scaled()
	if v.turns%2 == 1 {
		size = image.Pt(size.Y, size.X)
	}
	for range v.turns {
		box = image.Rect(box.Min.Y, size.X-box.Max.X, box.Max.Y, size.X-box.Min.X)
		size = image.Pt(size.Y, size.X)
	}
	back := func(p image.Point) image.Point { return image.Pt(int(float64(p.X)/k), int(float64(p.Y)/k)) }
	return image.Rectangle{back(box.Min), back(box.Max)}.Add(v.area.Min)
}

func middleOf(box image.Rectangle) image.Rectangle {
	quarter := box.Size().Div(4)
	return image.Rectangle{box.Min.Add(quarter), box.Max.Sub(quarter)}
}

// isBlank reports whether an area is all one shade. The network takes a box between hair and collar for a face.
func isBlank(picture image.Image, area image.Rectangle) bool {
	const side, leastContrast = 12, 8
	darkest, lightest := 255, 0
	for i := range side * side {
		at := picture.At(area.Min.X+i%side*area.Dx()/side, area.Min.Y+i/side*area.Dy()/side)
		shade := int(color.GrayModel.Convert(at).(color.Gray).Y)
		darkest, lightest = min(darkest, shade), max(lightest, shade)
	}
	return lightest-darkest < leastContrast
}
