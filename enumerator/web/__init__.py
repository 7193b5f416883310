"""The page that `hexhaust serve` opens, and the routes that only it calls.

The server keeps no state but its open tables. The page sends a position or a game's moves, and gets
back what to draw and every legal move, so it holds no rule of its own.
"""
