-- The background work of a client: it brings the marker up to date, and clears one page of the bucket of what has
-- expired and nobody asks for.

local bucket, guard, records = require('bucket'), require('guard'), require('records')
local queue, cells = require('queue'), require('cells')
local sweep = {}

local FIELDS_PER_PAGE, CLAIMS_PER_QUEUE = 250, 100
local TOPOLOGY, TOPOLOGY_LIFE = '<ds', 15000000

-- Looks at the next few claims of the queue, which records where to go on. Returns how many it has removed, and
-- whether there are more to look at.
local function sweepQueue(name)
  local q, removed = queue.load(name), 0
  local field = q.sweepAt ~= '' and queue.claim(q.sweepAt).weight > 0 and q.sweepAt or q.head
  for _ = 1, CLAIMS_PER_QUEUE do
    if field == '' then
      break
    end
    local c = queue.claim(field)
    field = c.next
    if queue.isExpired(c) then
      queue.remove(q, c)
      removed = removed + 1
    end
  end
  if q.sweepAt ~= field then
    q.sweepAt = field
    records.changed(q)
  end
  queue.advance(q)
  return removed, field ~= ''
end

local function sweepCell(field)
  local cell = cells.load(field)
  if cell.value ~= '' then
    return 0
  end
  records.changed(cell)
  return 1
end

-- Clients that find their servers in different ways do not exclude each other. So those that need more than this one
-- server keep a note of that here. Returns the note of other clients if it differs, or else an empty string.
local function noteTopology(own)
  local bytes = bucket.get('topology')
  local expires, noted = 0, ''
  if bytes then
    expires, noted = struct.unpack(TOPOLOGY, bytes)
  end
  if expires > bucket.now and noted ~= own then
    return noted
  elseif bytes or own ~= '' then
    bucket.set('topology', own ~= '' and struct.pack(TOPOLOGY, bucket.now + TOPOLOGY_LIFE, own))
  end
  return ''
end

-- 'grantFloor' is above the grant numbers that the client knows of. It keeps numbers rising on a server that has
-- forgotten the counter, and whose clock is behind.
-- Answers { the next cursor, how many records were removed, the time left in the pause, the next floor, other topology }.
function sweep.page(_, _, cursor, grantFloor, topology)
  local pause, total = guard.pauseLeft(), 0
  local nextCursor, fields = records.scan(cursor, '[nv]*', FIELDS_PER_PAGE)
  for _, field in ipairs(fields) do
    local removed, hasMore = (string.sub(field, 1, 1) == 'n' and sweepQueue or sweepCell)(field)
    total, nextCursor = total + removed, hasMore and removed > 0 and cursor or nextCursor
  end
  return { nextCursor, total, pause, guard.keepGrantsAbove(pause > 0 and grantFloor + 0 or 0), noteTopology(topology) }
end

return sweep
