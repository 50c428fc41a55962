-- Runs one command on KEYS[2], unless the fence KEYS[1] has seen a greater token for one of the hold's names.
--
-- ARGV: the number of names, each name with its token, then the command and whatever follows its key.
-- Reply: { 'passed', the command's reply }, or { 'stale', the name, the greater token }.

-- Tokens exceed 2^53, so they are compared as the decimal strings that they are.
local function less(a, b)
  return #a < #b or (#a == #b and a < b)
end

local command = 2 + 2 * ARGV[1]
local news = {}
for i = 2, command - 1, 2 do
  local name, token = ARGV[i], ARGV[i + 1]
  local seen = redis.call('HGET', KEYS[1], name)
  if seen and less(token, seen) then
    return { 'stale', name, seen }
  elseif seen ~= token then
    news[name] = token
  end
end
for name, token in pairs(news) do
  redis.call('HSET', KEYS[1], name, token)
end
return { 'passed', redis.call(ARGV[command], KEYS[2], unpack(ARGV, command + 1)) }
