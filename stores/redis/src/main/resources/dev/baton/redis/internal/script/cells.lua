-- The operations on cells, the small values of latches and jobs. A value starts with '=', so that an empty string can
-- stand for no value. Each operation answers { field, value, the time, since when the bucket has forgotten nothing }.

local bucket, guard, records = require('bucket'), require('guard'), require('records')
local now = bucket.now
local cells = {}

local CELL = '<ds'

local function encode(cell)
  return cell.value ~= '' and struct.pack(CELL, cell.expires, cell.value) or nil
end

local function decode(field, bytes)
  local expires, value = 0, ''
  if bytes then
    expires, value = struct.unpack(CELL, bytes)
  end
  return { field = field, encode = encode, expires = expires, value = expires > now and value or '' }
end

function cells.load(field)
  return records.load(field, decode)
end

function cells.read(field)
  local _, remembersSince = guard.peek()
  return { field, cells.load(field).value, now, remembersSince }
end

function cells.swap(field, _, expected, value, keepMillis)
  guard.pauseLeft()
  local cell = cells.load(field)
  if cell.value == expected then
    cell.value, cell.expires = value, keepMillis == '' and math.huge or now + keepMillis * 1000
    records.changed(cell)
    -- A watcher can read the cell only after this batch has written it.
    redis.pcall(bucket.publishCommand, bucket.key .. ':' .. field, '')
  end
  return cells.read(field)
end

return cells
