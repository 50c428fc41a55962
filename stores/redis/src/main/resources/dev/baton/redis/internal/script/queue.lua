-- A name's queue is a doubly linked list of claim records. The holders come first, and the waiters start at
-- 'firstWaiter'. An empty string stands for no claim. Below, 'q' is a queue and 'c' is a claim.

local bucket, guard, records = require('bucket'), require('guard'), require('records')
local now, changed = bucket.now, records.changed
local queue = {}

local QUEUE, CLAIM = '<BdddBsss', '<dddddBsss'
-- A queue's record may go on with the number of waiters, and the claim at which the next sweep starts.
local HINTS = '<ds'
local SINGLE = '<Bdddddss' -- the record that uncontended.lua writes
-- Each holder puts the next search for expired holders off by this long, so that the work per holder stays constant.
local EXPIRY_SPACING = 50

-- A holder expires only if this server is known to have been the primary until the holder's deadline. If it had been
-- replaced by then, its successor may have renewed the holder. A jump of the clock does not count either.
local primaryUntil = bucket.guardMillis == 0 and now or math.min(now, bucket.primaryUntil + 0)

-- An absent claim has the weight 0.
local function encodeClaim(c)
  return c.weight > 0
    and struct.pack(CLAIM, c.weight, c.deadline, c.grant, c.since, c.ticket, c.revoked, c.previous, c.next, c.label)
    or nil
end

local function decodeClaim(field, bytes)
  local c = { field = field, encode = encodeClaim, weight = 0, deadline = 0, grant = 0, since = 0, ticket = 0,
              revoked = 0, previous = '', next = '', label = '' }
  if bytes then
    c.weight, c.deadline, c.grant, c.since, c.ticket, c.revoked, c.previous, c.next, c.label = struct.unpack(CLAIM, bytes)
  end
  return c
end

local function encodeQueue(q)
  return q.head ~= ''
    and struct.pack(QUEUE, 0, q.capacity, q.held, q.nextExpiry, q.refused, q.head, q.firstWaiter, q.tail)
      .. struct.pack(HINTS, q.waiting, q.sweepAt)
    or nil
end

local function decodeQueue(field, bytes)
  local q = { field = field, encode = encodeQueue, capacity = 0, held = 0, nextExpiry = 0, refused = 0,
              head = '', firstWaiter = '', tail = '', waiting = 0, sweepAt = '' }
  if bytes and string.byte(bytes) == 1 then
    local c = decodeClaim('')
    q.capacity, c.weight, c.deadline, c.grant, c.since, c.field, c.label = select(2, struct.unpack(SINGLE, bytes))
    q.held, q.nextExpiry, q.head, q.tail = c.weight, c.deadline, c.field, c.field
    records.addTwin(c, q)
  elseif bytes then
    local _, rest
    _, q.capacity, q.held, q.nextExpiry, q.refused, q.head, q.firstWaiter, q.tail, rest = struct.unpack(QUEUE, bytes)
    if rest <= #bytes then
      q.waiting, q.sweepAt = struct.unpack(HINTS, bytes, rest)
    elseif q.firstWaiter ~= '' then
      -- Baton 0.1.0 writes no hints. This count is too high if waiters have left from the middle.
      q.waiting = queue.claim(q.tail).ticket - queue.claim(q.firstWaiter).ticket + 1
    end
  end
  return q
end

function queue.load(name)
  return records.load(name, decodeQueue)
end

-- Load the claim's queue first, because a single claim is kept in the queue's record.
function queue.claim(field)
  return records.load(field, decodeClaim)
end

-- Iterates from the head up to the field 'stop', or to the end. The loop may remove the claim that it is given.
function queue.claims(q, stop)
  local field = q.head
  return function()
    if field ~= stop and field ~= '' then
      local c = queue.claim(field)
      field = c.next
      return c
    end
  end
end

function queue.isExpired(c)
  return c.deadline <= (c.grant > 0 and primaryUntil or now)
end

-- Makes two claims neighbours. An empty field stands for an end of the queue.
local function link(q, previous, next)
  local before, after = previous ~= '' and queue.claim(previous), next ~= '' and queue.claim(next)
  if before then
    before.next = next
  else
    q.head = next
  end
  if after then
    after.previous = previous
  else
    q.tail = previous
  end
  changed(before or q)
  changed(after or q)
end

function queue.append(q, c)
  if q.tail == '' then
    q.refused = 0
  else
    c.ticket = queue.claim(q.tail).ticket + 1
  end
  link(q, q.tail, c.field)
  link(q, c.field, '')
  if q.firstWaiter == '' then
    q.firstWaiter = c.field
  end
  q.waiting = q.waiting + 1
end

local function stopWaiting(q, c)
  if q.firstWaiter == c.field then
    q.firstWaiter = c.next
  end
  q.waiting = q.firstWaiter == '' and 0 or q.waiting - 1
end

function queue.remove(q, c)
  link(q, c.previous, c.next)
  if c.grant > 0 then
    q.held = q.held - c.weight
  else
    stopWaiting(q, c)
  end
  c.weight, c.deadline, c.grant = 0, 0, 0
  changed(q)
  changed(c)
end

function queue.grantFirstWaiter(q, c)
  q.nextExpiry = q.held == 0 and c.deadline or math.min(q.nextExpiry, c.deadline)
  q.held = q.held + c.weight
  stopWaiting(q, c)
  c.grant, c.since = guard.nextGrant(), now
  changed(q)
  changed(c)
end

-- Sets 'unconfirmed' if a holder is past its deadline, but may not expire yet.
local function removeExpiredHolders(q)
  local soonest, others = math.huge, -1
  for c in queue.claims(q, q.firstWaiter) do
    if queue.isExpired(c) then
      queue.remove(q, c)
    else
      soonest, others = math.min(soonest, c.deadline), others + 1
      q.unconfirmed = q.unconfirmed or c.deadline <= now
    end
  end
  q.nextExpiry = math.max(soonest, now + others * EXPIRY_SPACING)
  changed(q)
end

-- Removes what has expired at the front, and grants what then fits. It never walks along the live waiters.
function queue.advance(q)
  if q.held > 0 and q.nextExpiry <= now then
    removeExpiredHolders(q)
  end
  while q.firstWaiter ~= '' do
    local c = queue.claim(q.firstWaiter)
    if queue.isExpired(c) then
      queue.remove(q, c)
    elseif q.held + c.weight <= q.capacity and guard.pauseLeft() == 0 then
      queue.grantFirstWaiter(q, c)
      records.notify(c, q)
    else
      return
    end
  end
end

return queue
