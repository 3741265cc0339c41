name: team
description: A shop and its support agent in two stacks, as a team would write it. docs/day-two.md works with it.
runtime: nodejs
