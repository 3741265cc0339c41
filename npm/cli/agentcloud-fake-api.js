#!/usr/bin/env node
require("../lib/launch.js").launch("agentcloud-fake-api");
