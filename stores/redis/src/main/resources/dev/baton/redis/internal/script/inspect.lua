-- The operations that only read. A listing answers { the next cursor, the items of one page }.

local bucket, guard, records = require('bucket'), require('guard'), require('records')
local queue, cells = require('queue'), require('cells')
local now = bucket.now
local inspect = {}

local function addLiveClaims(name, list)
  local q = queue.load(name)
  for c in queue.claims(q) do
    if c.deadline > now then
      list[#list + 1] = { name, c.field, c.weight, q.capacity, c.label, c.grant, c.revoked, c.since, now, c.deadline }
    end
  end
  return list
end

local function addPresentCell(field, list)
  list[#list + 1] = cells.load(field).value ~= '' and cells.read(field) or nil
end

local function page(prefix, cursor, add)
  local pattern = string.gsub(prefix, '[%[%]*?\\]', '\\%0') .. '*'
  local items = {}
  -- Most fields may be of other kinds, so a page that is still small takes in further parts of the bucket.
  for _ = 1, 20 do
    local fields
    cursor, fields = records.scan(cursor, pattern, 500)
    for _, field in ipairs(fields) do
      add(field, items)
    end
    if cursor == '0' or #items >= 250 then
      break
    end
  end
  return { cursor, items }
end

function inspect.name(name)
  return addLiveClaims(name, {})
end

function inspect.names(_, _, prefix, cursor)
  return page(prefix, cursor, addLiveClaims)
end

function inspect.cells(_, _, prefix, cursor)
  return page(prefix, cursor, addPresentCell)
end

-- Redis before version 7 cannot tell without trying, so the answer there is yes.
local function may(...)
  local known, allowed = pcall(redis.acl_check_cmd, ...)
  return (not known or allowed) and 1 or 0
end

-- Answers { the recorded guard or '', the least pause to come, the right to write, the right to notify }.
function inspect.status(_, _, subscribeCommand)
  local key, channel = bucket.key, bucket.key .. ':' .. bucket.clientId
  local recordedGuard, _, pause = guard.peek()
  return {
    recordedGuard,
    pause,
    may('HSET', key, 'marker', '') * may('HDEL', key, 'marker') * may('HSCAN', key, '0'),
    may(bucket.publishCommand, channel, '') * may(subscribeCommand, channel),
  }
end

return inspect
