// One process, so that the tests share one browser.

import "./chat";
import "./pages";
import "./signIn";
