name: go
description: A web service with its database and its grant, in Go.
runtime: go
