name: team
description: A shop and its support agent in two stacks, as a team would write it. docs/guides/ship.md uses it.
runtime: nodejs
