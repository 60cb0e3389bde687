extends LagfairRuntime
## The autoload `Lagfair`. Its methods are those of [LagfairRuntime].
