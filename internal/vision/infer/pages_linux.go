package infer

import (
	"unsafe"

	"golang.org/x/sys/unix"
)

// preferHugePages spares a fresh slab a page fault for every 4 KB, which for one picture is a tenth of the work.
func preferHugePages(data []float32) {
	const hugePage = 2 << 20
	if size := 4 * len(data); size >= 2*hugePage { // so large an allocation starts on a page
		bytes := unsafe.Slice((*byte)(unsafe.Pointer(unsafe.SliceData(data))), size)
		_ = unix.Madvise(bytes, unix.MADV_HUGEPAGE) // it is only advice
	}
}
