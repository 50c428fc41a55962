-- Brings the marker up to date, and clears one page of the bucket of what has expired and nobody asks for.

local guard, records, queue, cells = require('guard'), require('records'), require('queue'), require('cells')
local sweep = {}

-- Each of these functions returns how many records it has removed.

local function sweepQueue(name)
  local q, removed = queue.load(name), 0
  for c in queue.claims(q) do
    if queue.isExpired(c) then
      queue.remove(q, c)
      removed = removed + 1
    end
  end
  queue.advance(q)
  return removed
end

local function sweepCell(field)
  local cell = cells.load(field)
  if cell.value ~= '' then
    return 0
  end
  records.changed(cell)
  return 1
end

-- Answers { the next cursor, how many records were removed, the time left in the pause }.
function sweep.page(_, _, cursor)
  local pause, removed = guard.pauseLeft(), 0
  local nextCursor, fields = records.scan(cursor, '[nv]*', 250)
  for _, field in ipairs(fields) do
    removed = removed + (string.sub(field, 1, 1) == 'n' and sweepQueue or sweepCell)(field)
  end
  return { nextCursor, removed, pause }
end

return sweep
