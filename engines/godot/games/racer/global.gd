extends Node
## An autoload that counts the coins collected.

var coins := 0
