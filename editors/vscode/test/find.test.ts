import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { delimiter, dirname, join } from "node:path";
import { afterEach, beforeEach, test } from "node:test";

import manifest from "../package.json";
import { findProgram, findShop } from "../src/find";

let top: string;

beforeEach(() => {
  top = mkdtempSync(join(tmpdir(), "magesnap-"));
  process.chdir(top);
});

afterEach(() => {
  process.chdir(tmpdir());
  rmSync(top, { recursive: true });
});

function write(name: string, mode = 0o755): string {
  const path = join(top, name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, "", { mode });
  return path;
}

function find(setting: string, ...searchPath: string[]): string {
  return findProgram(setting, searchPath.join(delimiter), join(top, "home"), []);
}

void test("the first program on PATH wins over a folder, a plain file and Cargo's", () => {
  write("a/magesnap/README.md");
  write("b/magesnap", 0o644);
  const first = write("c/magesnap");
  write("d/magesnap");
  const cargos = write("home/.cargo/bin/magesnap");
  assert.equal(find("", ...["a", "b", "c", "d"].map((name) => join(top, name))), first);
  assert.equal(find(""), cargos);
});

void test("the current folder supplies no program", () => {
  write("magesnap");
  write("vendor/bin/magesnap");
  assert.throws(() => find("", "", ".", "vendor/bin", "./vendor/bin"), /not found.*cargo install/);
  for (const setting of ["magesnap", "./magesnap", "vendor/bin/magesnap"]) {
    assert.throws(() => find(setting, top), /must be an absolute path/);
  }
});

void test("only a trusted folder supplies its package, which then wins over PATH", () => {
  const global = write("bin/magesnap");
  const composers = write("php/vendor/magesnap/magesnap/bin/magesnap");
  const npms = write(`js/node_modules/@magesnap/${process.platform}-${process.arch}/magesnap`);
  const trusting = (name: string): string => findProgram("", dirname(global), top, [join(top, name)]);
  assert.deepEqual(["php", "js", "other"].map(trusting), [composers, npms, global]);
  process.chdir("php");
  assert.equal(find("", dirname(global)), global);
});

void test("the setting wins, and a wrong one is not passed over", () => {
  write("magesnap");
  const named = write("home/my tools/magesnap");
  assert.equal(find(named, top), named);
  assert.equal(find(" ~/my tools/magesnap ", top), named);
  assert.throws(() => find(join(top, "gone"), top), /gone, which is no program/);
});

void test("an untrusted workspace can set nothing but switches", () => {
  const settings = Object.entries(manifest.contributes.configuration.properties);
  const free = settings.filter(([, setting]) => setting.type !== "boolean").map(([name]) => name);
  assert.deepEqual(manifest.capabilities.untrustedWorkspaces.restrictedConfigurations, free);
});

void test("the shop is found from within it, and from the folder above", () => {
  write("project/src/app/etc/config.php");
  write("project/src/vendor/magento/magento2-base/app/etc/di.xml");
  write("project/README.md");
  for (const folder of [".", "src", "src/app/etc", "src/vendor/magento/magento2-base"]) {
    assert.equal(findShop(join(top, "project", folder)), join(top, "project/src"));
  }
});

void test("no shop is guessed", () => {
  write("two/one/app/etc/di.xml");
  write("two/other/app/etc/di.xml");
  write("laravel/app/Models/User.php");
  for (const folder of ["two", "laravel", "gone"]) {
    assert.equal(findShop(join(top, folder)), undefined);
  }
});
