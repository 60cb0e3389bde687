extends Node
## An autoload that counts returns and misses.

var returns := 0
var misses := 0
