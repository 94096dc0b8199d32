// Package tether keeps child processes from outliving the one that started them.
//
// [Run] ties one program to its parent. A worker also leads a group, so that
// ending the worker ends whatever it has started.
package tether
