class_name Enemy
extends Node2D

signal died

const JUMP := 400.0

var speed := 10.1
var lives := 3
var stats: Stats
var reach := 4.0:
	set(value):
		reach = minf(value, Lagfair.scale("longest", 6.0))
