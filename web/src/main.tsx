import "uplot/dist/uPlot.min.css";
import "./styles/theme.css";
import "./styles/controls.css";
import "./styles/containers.css";
import "./styles/charts.css";
import "./styles/shell.css";
import "./styles/run.css";
import "./styles/viewer.css";
import "./styles/study.css";

import { type JSX, render } from "preact";
import { connect } from "./connection";
import { page } from "./pages";
import { RunPage } from "./run/RunPage";
import { StudyPage } from "./study/StudyPage";

function App(): JSX.Element {
  return page.value === "study" ? <StudyPage /> : <RunPage />;
}

render(<App />, document.body);
connect();
