// Finds the shop and the program. This module knows nothing of VS Code.

import { accessSync, constants, readdirSync, statSync } from "node:fs";
import { basename, delimiter, dirname, isAbsolute, join } from "node:path";

const PROGRAM = process.platform === "win32" ? "magesnap.exe" : "magesnap";
const INSTALL =
  "Trust a workspace that has it from Composer or npm, put it on PATH, or run `cargo install --locked --path cli` in its source.";
/** Where the packages put it. npm's launcher is passed over, since it needs Node.js on PATH. */
const PACKAGES = ["vendor/magesnap/magesnap/bin", `node_modules/@magesnap/${process.platform}-${process.arch}`];

/** The shop that holds a folder, or else the only shop just below it, as `magesnap` seeks it. */
export function findShop(folder: string): string | undefined {
  const around = ancestors(folder).find(isShop);
  if (around) return around;
  const below = children(folder).filter(isShop);
  return below.length === 1 ? below[0] : undefined;
}

/**
 * The absolute path of the program, which `setting` may name.
 *
 * A relative path or entry of `PATH` means the current folder, where a shop could put a program of
 * its own, so neither is followed. Only the `trusted` folders may supply one, as a package.
 *
 * @throws An error that tells the user what to do.
 */
export function findProgram(setting: string, searchPath: string, home: string, trusted: string[]): string {
  const named = setting.trim().replace(/^~(?=[/\\])/, () => home);
  if (named) {
    if (!isAbsolute(named)) throw new Error(`magesnap.path must be an absolute path, not ${named}.`);
    if (!isProgram(named)) throw new Error(`magesnap.path names ${named}, which is no program.`);
    return named;
  }
  const packages = trusted.flatMap((folder) => PACKAGES.map((inner) => join(folder, inner)));
  // An editor that the desktop starts often lacks Cargo's folder on its PATH.
  const folders = [...packages, ...searchPath.split(delimiter), join(home, ".cargo", "bin")].filter(isAbsolute);
  const found = folders.map((folder) => join(folder, PROGRAM)).find(isProgram);
  if (!found) throw new Error(`The magesnap program was not found. ${INSTALL} Or set magesnap.path.`);
  return found;
}

function isShop(folder: string): boolean {
  const isMarked = ["config.php", "di.xml"].some((name) => isFile(join(folder, "app", "etc", name)));
  // The package from which Composer fills the root looks like a shop itself.
  return isMarked && basename(folder) !== "magento2-base";
}

function ancestors(folder: string): string[] {
  const parent = dirname(folder);
  return parent === folder ? [folder] : [folder, ...ancestors(parent)];
}

function children(folder: string): string[] {
  try {
    return readdirSync(folder).map((name) => join(folder, name));
  } catch {
    return [];
  }
}

function isProgram(path: string): boolean {
  return isFile(path, constants.X_OK);
}

function isFile(path: string, mode: number = constants.F_OK): boolean {
  try {
    accessSync(path, mode);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}
