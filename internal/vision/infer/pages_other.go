//go:build !linux

package infer

func preferHugePages([]float32) {}
