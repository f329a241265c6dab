-- Drives the `magesnap` on PATH with Neovim's own client and our set-up, on a copy of the fixture:
--
--   nvim --clean -l editors/neovim/test.lua

local PATIENCE_MS = 60000
local DI_XML = "app/code/Teahouse/Loyalty/etc/di.xml"
local CART = "vendor/kettle/module-checkout/Model/Cart.php"

local here = vim.fs.dirname(vim.fs.abspath(arg[0]))
local shop = vim.fn.tempname() .. " café"
assert(vim.system({ "cp", "-R", here .. "/../../tests/shop", shop }):wait().code == 0)
vim.env.MAGENTO_ROOT, vim.env.MAGESNAP_SNAPSHOT, vim.env.MAGESNAP_NO_VECTORS = nil, nil, "1"
vim.o.swapfile = false
vim.opt.runtimepath:prepend(here)

local exit_code ---@type integer?
vim.lsp.config("magesnap", {
  on_exit = function(code)
    exit_code = code
  end,
})
vim.lsp.enable("magesnap")

---@param what string
---@param holds fun(): boolean
local function eventually(what, holds)
  assert(vim.wait(PATIENCE_MS, holds, 10), "timed out: " .. what)
  io.stdout:write("ok: ", what, "\n")
end

---@param value any
---@param part string
---@return boolean
local function mentions(value, part)
  return vim.inspect(value):find(part, 1, true) ~= nil
end

---@return vim.lsp.Client?
local function client()
  return vim.lsp.get_clients({ bufnr = 0, name = "magesnap" })[1]
end

---Opens a file of the shop, with the cursor on the first match of a pattern.
---@param path string
---@param pattern string
local function open(path, pattern)
  vim.cmd.edit(vim.fn.fnameescape(shop .. "/" .. path))
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern, "c") > 0, pattern)
  assert(vim.wait(PATIENCE_MS, client), "no server for " .. path)
end

---@param method string
---@return any result The answer for the cursor's place.
local function ask(method)
  local server = assert(client())
  local place = vim.lsp.util.make_position_params(0, server.offset_encoding)
  local reply = assert(server:request_sync(method, place, PATIENCE_MS))
  assert(not reply.err, vim.inspect(reply.err))
  return reply.result
end

---@return string
local function word()
  return vim.fn.expand("%:t") .. " " .. vim.fn.expand("<cword>")
end

vim.cmd.cd(vim.fs.dirname(shop))
vim.cmd.edit("elsewhere.php")
open(DI_XML, "MemberDiscount")
eventually("one server starts, for the shop alone", function()
  return #vim.lsp.get_clients() == 1 and vim.tbl_count(assert(client()).attached_buffers) == 1
end)

vim.lsp.buf.definition()
eventually("definition leads from di.xml to the class", function()
  return word() == "MemberDiscount.php MemberDiscount"
end)

open("app/code/Teahouse/Loyalty/Plugin/MemberDiscount.php", [[class \zsMemberDiscount]])
vim.lsp.buf.references()
eventually("references lead back to di.xml", function()
  return vim.iter(vim.fn.getqflist()):any(function(item)
    return vim.endswith(vim.fn.bufname(item.bufnr), DI_XML) and item.lnum == 5
  end)
end)
vim.cmd.cclose()

open(CART, "getSubtotal")
eventually("hover and lens name the method's plugin", function()
  return mentions(ask("textDocument/hover"), "member_discount") and mentions(ask("textDocument/codeLens"), "1 plugin")
end)

open("app/code/Teahouse/Loyalty/view/frontend/layout/checkout_cart_index.xml", [[hint\.phtml]])
vim.lsp.buf.definition()
eventually("definition leads from a layout to the template, which is served too", function()
  return vim.fn.expand("%:t") == "hint.phtml" and client() ~= nil
end)

-- The comment makes bytes, UTF-16 units and characters count differently.
open(DI_XML, "member_discount")
local sound = "<!-- thé 🍵 -->" .. vim.api.nvim_get_current_line()
local misspelt = sound:gsub("MemberDiscount", "MemberDiscuont")
vim.api.nvim_set_current_line(misspelt)
eventually("an unsaved mistake is marked", function()
  return vim.iter(vim.diagnostic.get(0)):any(function(found)
    return found.code == "missing-class" and misspelt:sub(found.col + 1, found.end_col):match("^Teahouse.*Discuont$")
  end)
end)

vim.fn.search("Discuont")
vim.lsp.buf.code_action({
  apply = true,
  filter = function(action)
    return mentions(action.title, "MemberDiscount")
  end,
})
eventually("the quick fix mends it", function()
  return vim.api.nvim_get_current_line() == sound and #vim.diagnostic.get(0) == 0
end)

vim.api.nvim_set_current_line([[<plugin name="half" type="Teahouse\Loyalty\Plugin\Fr]])
vim.o.virtualedit = "onemore"
vim.fn.cursor(0, vim.fn.col("$"))
eventually("completion works in an unclosed attribute", function()
  return mentions(ask("textDocument/completion"), "FreeShipping")
end)

assert(client()):stop()
eventually("the server ends well", function()
  return exit_code == 0
end)
