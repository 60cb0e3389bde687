class_name Enemy
extends Node2D
## A node with one of each kind of value: a constant, a float, an integer, a resource and a clamped property.

signal died

const JUMP := 400.0

var speed := 10.1
var lives := 3
var stats: Stats
var reach := 4.0:
	set(value):
		reach = minf(value, Lagfair.scale("longest", 6.0))
