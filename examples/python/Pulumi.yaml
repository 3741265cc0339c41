name: python
description: Every agentcloud resource, in Python.
runtime: python
