config:
  team:imageRef: registry.test/shop:1
  team:toolsCommit: 1f0c2aa
  team:memoryMb: 1024
