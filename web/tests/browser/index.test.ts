// One process, so that the tests share one browser.

import "./chat";
import "./explore";
import "./pages";
import "./signIn";
