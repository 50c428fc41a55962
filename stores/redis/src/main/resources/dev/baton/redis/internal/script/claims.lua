-- The operations on claims. Below, 'q' is a name's queue and 'c' is a claim. Answers.java reads the answers:
--
--   a number                                  granted with this grant number, and nobody waits
--   { 'granted', grant number, waiters }
--   { 'waiting', blocked for, place, label }  queued behind the holder with this label
--   { 'paused', time left }                   the guard allows no grant
--   { 'unconfirmed', one of these answers }   a holder is past its deadline: confirm the primary, and ask again
--   { 'busy', label }, { 'mismatch', capacity }, { 'gone' }, { 'revoked' }

local bucket, guard, records, queue = require('bucket'), require('guard'), require('records'), require('queue')
local now, deadline = bucket.now, bucket.now + bucket.lease
local claims = {}

local function blocked(q, answer)
  return q.unconfirmed and { 'unconfirmed', answer } or answer
end

local function stateOf(q, c)
  if c.grant > 0 then
    return q.waiting == 0 and c.grant or { 'granted', c.grant, q.waiting }
  elseif guard.pauseLeft() > 0 then
    return { 'paused', guard.pauseLeft() }
  end
  local first = queue.claim(q.firstWaiter)
  local blockedFor = math.min(q.nextExpiry, first.deadline) - now
  return blocked(q, { 'waiting', blockedFor, c.ticket - first.ticket + 1, queue.claim(q.head).label })
end

function claims.renew(name, id, weight, _, label)
  guard.pauseLeft()
  local q, c = queue.load(name), queue.claim(id)
  if c.deadline <= now then
    return { 'gone' }
  elseif c.revoked == 1 then
    return { 'revoked' }
  end
  local given = c.weight - weight -- A downgrade gives up some of the weight.
  if given > 0 then
    c.weight, q.held = c.weight - given, c.grant > 0 and q.held - given or q.held
    records.changed(q)
  end
  c.deadline, c.label = deadline, label
  records.changed(c)
  queue.advance(q)
  return stateOf(q, c)
end

local function add(name, id, weight, capacity, label, mayWait)
  local q, c = queue.load(name), queue.claim(id)
  if c.weight > 0 then
    return claims.renew(name, id, weight, capacity, label)
  end
  local paused = guard.pauseLeft() > 0
  weight, capacity = weight + 0, capacity + 0
  queue.advance(q)
  if q.head ~= '' and q.capacity ~= capacity then
    return blocked(q, { 'mismatch', q.capacity })
  end
  local fits = q.firstWaiter == '' and q.held + weight <= capacity and not paused
  if paused and not mayWait then
    return { 'paused', guard.pauseLeft() }
  elseif not fits and not mayWait then
    q.refused = 1
    records.changed(q)
    return blocked(q, { 'busy', queue.claim(q.head).label })
  end
  q.capacity = capacity
  c.weight, c.deadline, c.since, c.revoked, c.label = weight, deadline, now, 0, label
  queue.append(q, c)
  if fits then
    queue.grantFirstWaiter(q, c)
  end
  return stateOf(q, c)
end

claims.try = add

function claims.queue(name, id, weight, capacity, label)
  return add(name, id, weight, capacity, label, true)
end

-- Answers 1 if another claim was refused this name. A Redlock client then gives the others a chance.
function claims.release(name, id)
  local q, c = queue.load(name), queue.claim(id)
  if c.weight > 0 then
    queue.remove(q, c)
    queue.advance(q)
  else
    bucket.set(id, nil) -- This write fails on a replica, which may not have heard of the claim.
  end
  return q.refused
end

-- An operator has typed the id, so it is looked for among the holders of this name.
function claims.revoke(name, id)
  local q = queue.load(name)
  if not (q.holders and q.holders[id]) then
    q.holders = {} -- Kept for the further revocations of this batch.
    for c in queue.claims(q, q.firstWaiter) do
      q.holders[c.field] = c
    end
  end
  local c = q.holders[id]
  if not c or c.deadline <= now then
    return 0
  end
  c.revoked = 1
  records.changed(c)
  records.notify(c, q)
  return 1
end

-- For Redlock: gives a granted claim the number that its client has chosen, and keeps all later numbers above it.
function claims.renumber(name, id, grant)
  queue.load(name)
  local c = queue.claim(id)
  if c.grant == 0 or c.deadline <= now then
    return 0
  end
  guard.pauseLeft()
  c.grant = grant + 0
  guard.keepGrantsAbove(c.grant)
  records.changed(c)
  return 1
end

return claims
