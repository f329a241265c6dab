-- For Neovim 0.11 or later. Save this as lsp/magesnap.lua beside your init.lua, and add to that:
--
--   vim.lsp.enable("magesnap")

---@param folder string
---@return boolean
local function is_shop(folder)
  local mark = vim.uv.fs_stat(folder .. "/app/etc/config.php") or vim.uv.fs_stat(folder .. "/app/etc/di.xml")
  -- The package from which Composer fills the root looks like a shop itself.
  return mark ~= nil and vim.fs.basename(folder) ~= "magento2-base"
end

---@param file string
---@return string?
local function shop_around(file)
  return vim.iter(vim.fs.parents(file)):find(is_shop)
end

---@type vim.lsp.Config
return {
  cmd = { "magesnap", "lsp" },
  filetypes = { "xml", "php", "javascript", "html", "graphql", "csv" },
  root_dir = function(buffer, start_in)
    -- A linked package lies outside its shop, so the current folder counts too.
    local shop = shop_around(vim.api.nvim_buf_get_name(buffer)) or shop_around(vim.fn.getcwd() .. "/.")
    if shop then
      start_in(shop)
    end
  end,
}
