extends Node
## An autoload that counts the obstacles cleared.

var cleared := 0
