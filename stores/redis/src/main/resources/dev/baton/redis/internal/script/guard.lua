-- The guard keeps a server that may have forgotten claims from granting, until all their holders have been told.
--
-- A server gets a new replication id each time it starts or is promoted. The time under one id is a term, and the
-- field 'marker' records the term in which the bucket was last written. If the marker is missing or has another id, a
-- new term begins with a pause. A client that may not read the id uses the id 'none', and so sees only a missing marker.

local bucket = require('bucket')
local now, guardMillis = bucket.now, bucket.guardMillis
local MARKER = '<dddss'

-- The marker's content, and whether it must be written.
local termStart, recordedGuard, lastGrant, recordedId, term, changed
-- The server's replication id, and the time left in the pause. Each is nil until an operation of this batch needs it.
local id, pause

local function refuse(reason)
  bucket.refusal = reason
  error(reason)
end

local function replicationId()
  local info = redis.pcall('INFO', 'replication')
  local _, at = string.find(info.err and '' or info, 'master_replid:', 1, true)
  if not at then
    refuse('NOREPLID ' .. (info.err or 'it has no master_replid'))
  elseif not string.find(info, 'role:master', 1, true) then
    refuse('READONLY The server is a replica')
  end
  local found = string.sub(info, at + 1, at + 40)
  return string.find(found, '[^0]') and found or refuse('NOREPLID its master_replid is all zeros')
end

local function read()
  id = bucket.guardsFailover and replicationId() or 'none'
  local bytes = bucket.get('marker')
  termStart, recordedGuard, lastGrant, recordedId, term = 0, guardMillis, 0, '', ''
  if bytes then
    termStart, recordedGuard, lastGrant, recordedId, term = struct.unpack(MARKER, bytes)
  end
end

-- Returns the guard's settings as the marker has them, in the form that Guard.java reads.
local function recordedSettings()
  return term == '' and '' or recordedGuard .. (recordedId == 'none' and ' unguarded' or '')
end

-- The margin covers the time that other nodes take to hear of a forced failover.
local function pauseAfter(start, time)
  local length = (recordedGuard + math.min(recordedGuard / 10, 2000)) * 1000
  return recordedGuard == 0 and 0 or math.max(0, start + length - math.max(start, time))
end

return {
  -- Brings the marker up to the current term, and returns for how long nothing may be granted.
  pauseLeft = function()
    if not pause then
      if not id then
        read()
      end
      if term ~= '' and (recordedGuard ~= guardMillis or (recordedId == 'none') ~= (id == 'none')) then
        refuse('OTHERGUARD ' .. recordedSettings())
      elseif recordedId ~= id then
        bucket.set('format', bucket.FORMAT)
        termStart, recordedId, term, changed = now, id, string.format('%.8s.%.0f', id, now), true
      end
      -- A clock that jumps forward must not end the pause. A request may take a twentieth of the guard time to arrive.
      pause = pauseAfter(termStart, math.min(now, bucket.expectedNow + guardMillis * 50))
    end
    return pause
  end,

  -- Changes nothing. Returns the recorded settings or '', the start of the current term, and the least pause to come.
  peek = function()
    if not id then
      read()
    end
    local start = recordedId == id and termStart or now
    return recordedSettings(), recordedGuard == 0 and 0 or start, pauseAfter(start, now)
  end,

  -- The clock keeps grant numbers rising when the counter was forgotten, and the counter when the clock steps back.
  -- Call 'pauseLeft' before this function or the next.
  nextGrant = function()
    lastGrant, changed = math.max(lastGrant + 1, now), true
    return lastGrant
  end,

  -- Returns a number that no grant has exceeded.
  keepGrantsAbove = function(number)
    if number > lastGrant then
      lastGrant, changed = number, true
    end
    return math.max(lastGrant, now)
  end,

  -- Returns the name of the term, or an empty string if no operation has checked it.
  save = function()
    if changed then
      bucket.set('marker', struct.pack(MARKER, termStart, recordedGuard, lastGrant, recordedId, term))
    end
    return pause and term or ''
  end,
}
