//go:build !linux

package main

import "errors"

func adoptOrphans() (stop func()) { panic(failure{errors.New("this measure needs Linux")}) }
