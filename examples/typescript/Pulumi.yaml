name: typescript
description: Every agentcloud resource and function, in strict TypeScript.
runtime: nodejs
