// One process, so that all tests share a browser.
import { after } from "node:test";
import "./numbers.test";
import "./controls.test";
import "./view.test";
import "./results.test";
import "./faults.test";
import "./study.test";
import { closeBrowser } from "./app";

after(closeBrowser);
