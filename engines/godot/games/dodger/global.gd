extends Node
## An autoload that holds the score.

var score := 0
