import { render } from "preact";
import "uplot/dist/uPlot.min.css";

render(<h1>Populace</h1>, document.body);
