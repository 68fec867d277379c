// NODE_OPTIONS names this, so that it runs first in every thread of a bridge.

import { confineToLoopback } from "./loopback.mjs";

confineToLoopback();
