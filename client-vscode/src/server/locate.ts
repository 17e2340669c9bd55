// Finds the `memls` program to run. Nothing here needs the editor, so tests call it directly.

import { accessSync, constants, statSync } from "node:fs";
import { homedir } from "node:os";
import * as path from "node:path";

export interface Places {
  setting: string;
  searchPath: string;
  folders: readonly string[];
  trusted: boolean;
  /** The environment that the extension installed for itself, if any. */
  privateEnvironment: string | undefined;
}

export interface Program {
  file: string;
  source: "setting" | "PATH" | "workspace environment" | "private environment";
}

const WINDOWS = process.platform === "win32";
const ENVIRONMENT_FOLDERS = [".venv", "venv", "env"];

/** The first server found. A setting that names none is an error, not a reason to look on. */
export function locateServer(places: Places): Program | undefined {
  if (places.setting) {
    return { file: fromSetting(places), source: "setting" };
  }
  const onPath = findOnPath("memls", places.searchPath);
  if (onPath) {
    return { file: onPath, source: "PATH" };
  }
  const inWorkspace = (places.trusted ? places.folders : [])
    .flatMap((folder) => ENVIRONMENT_FOLDERS.map((name) => path.join(folder, name)))
    .map((environment) => programIn(environment, "memls"))
    .find(isProgram);
  if (inWorkspace) {
    return { file: inWorkspace, source: "workspace environment" };
  }
  const installed = places.privateEnvironment && programIn(places.privateEnvironment, "memls");
  return installed && isProgram(installed)
    ? { file: installed, source: "private environment" }
    : undefined;
}

export function findOnPath(name: string, searchPath: string): string | undefined {
  return (
    searchPath
      .split(path.delimiter)
      // A relative entry such as "." could lead into an untrusted workspace.
      .filter((folder) => path.isAbsolute(folder))
      .map((folder) => path.join(folder, programName(name)))
      .find(isProgram)
  );
}

/** Where a Python virtual environment keeps the program `name`. */
export function programIn(environment: string, name: string): string {
  return path.join(environment, WINDOWS ? "Scripts" : "bin", programName(name));
}

function fromSetting({ setting, searchPath, folders, trusted }: Places): string {
  const written = setting
    .replace(/^~(?=[/\\])/, homedir)
    .replace(/^\$\{workspaceFolder\}(?=[/\\])/, ".");
  let found: string | undefined;
  if (path.isAbsolute(written)) {
    found = [written, programName(written)].find(isProgram);
  } else if (path.basename(written) === written) {
    found = findOnPath(written, searchPath);
  } else if (trusted) {
    found = folders.map((folder) => path.join(folder, programName(written))).find(isProgram);
  } else {
    throw new Error(`memls.server.path is ${setting}, inside a workspace that is not trusted.`);
  }
  if (!found) {
    throw new Error(`memls.server.path is ${setting}, but there is no such program.`);
  }
  return found;
}

function programName(name: string): string {
  return WINDOWS && !path.extname(name) ? `${name}.exe` : name;
}

function isProgram(file: string): boolean {
  try {
    accessSync(file, constants.X_OK);
    return statSync(file).isFile();
  } catch {
    return false;
  }
}
