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
import { connect, link } from "./connection";
import { firstPage, page } from "./pages";
import { RunPage } from "./run/RunPage";
import { Shell } from "./Shell";
import { StudyPage } from "./study/StudyPage";

function App(): JSX.Element {
  if (firstPage.value === null && (link.value === "opening" || link.value === "open"))
    return (
      <Shell toolbar={null} status="Connecting">
        <main />
      </Shell>
    );
  return page.value === "study" ? <StudyPage /> : <RunPage />;
}

render(<App />, document.body);
connect();
