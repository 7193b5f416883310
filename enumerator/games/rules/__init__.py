"""One module for each game. Any concrete `State` defined here is offered by the terminal and the page."""
