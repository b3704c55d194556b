// One process, so that the tests share one browser.

import "./analysis";
import "./chat";
import "./explore";
import "./pages";
import "./signIn";
