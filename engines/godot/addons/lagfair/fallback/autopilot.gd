extends Node
## The fallback for `LagfairAutopilot`, which never plays.
