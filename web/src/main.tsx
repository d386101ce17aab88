import "uplot/dist/uPlot.min.css";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/containers.css";
import "./styles/charts.css";
import "./styles/shell.css";
import "./styles/run.css";
import "./styles/viewer.css";

import { render } from "preact";
import { connect } from "./connection";
import { RunPage } from "./run/RunPage";

render(<RunPage />, document.body);
connect();
