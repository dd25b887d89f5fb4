-- The workloads for LuaJIT, on FFI arrays, with their loops fused and kept inside Lua.
-- Each takes a size, sets a world up, and returns `run(steps)` and `checksum()`.
local ffi = require("ffi")
local bit = require("bit")
local bxor, band, rshift = bit.bxor, bit.band, bit.rshift
local floor, min, max = math.floor, math.min, math.max

local state = ffi.new("uint64_t[1]")

-- SplitMix64, from 0 to count - 1. The count is below 2^32.
local function random(count)
  local z = state[0] + 0x9E3779B97F4A7C15ULL
  state[0] = z
  z = bxor(z, rshift(z, 30)) * 0xBF58476D1CE4E5B9ULL
  z = bxor(z, rshift(z, 27)) * 0x94D049BB133111EBULL
  z = bxor(z, rshift(z, 31))
  return tonumber(ffi.cast("int32_t", rshift(rshift(z, 32) * count + rshift(band(z, 0xFFFFFFFFULL) * count, 32), 32)))
end

local function weighted_sum(size, value)
  local sum = 0
  for i = 0, size - 1 do sum = sum + value(i) * ((i + 1) % 7 + 1) end
  return sum
end

local function repeated(tick)
  return function(ticks)
    for _ = 1, ticks do tick() end
  end
end

local games = {}

function games.swarm(size)
  local creatures = ffi.new("struct { float x, y, vx, vy; int16_t energy, health; }[?]", size)
  for i = 0, size - 1 do
    local c = creatures[i]
    c.x, c.y, c.vx, c.vy = random(1000), random(1000), random(101) - 50, random(101) - 50
    c.energy, c.health = random(1001), random(100) + 1
  end
  local function tick()
    for i = 0, size - 1 do
      local c = creatures[i]
      local x, y, energy = c.x + c.vx * 0.015625, c.y + c.vy * 0.015625, max(0, c.energy - 1)
      c.x, c.y, c.energy = x, y, energy
      if x < 0 or x > 1000 then c.vx = -c.vx end
      if y < 0 or y > 1000 then c.vy = -c.vy end
      c.health = max(0, min(100, c.health - 2 + 3 * min(1, energy)))
    end
  end
  return repeated(tick), function()
    local sum = 0
    for i = 0, size - 1 do
      local c = creatures[i]
      sum = sum + floor(c.x * 64) + 3 * floor(c.y * 64) + 5 * c.energy + 7 * c.health
    end
    return sum
  end
end

function games.bank(size)
  local accounts = ffi.new("struct { double balance, income, upkeep; }[?]", size)
  local taxes = 0
  for i = 0, size - 1 do
    local a = accounts[i]
    a.balance, a.income, a.upkeep = random(10000), random(100), random(90)
  end
  local function tick()
    local paid = 0
    for i = 0, size - 1 do
      local a = accounts[i]
      local balance = a.balance + a.income - a.upkeep
      local tax = 3 * max(0, min(1, balance - 5000))
      a.balance, paid = balance - tax, paid + tax
    end
    taxes = taxes + paid
  end
  return repeated(tick), function()
    return taxes + weighted_sum(size, function(i) return accounts[i].balance end)
  end
end

function games.trade(size, calls)
  ffi.cdef("typedef struct { int32_t from, to, amount; } payment;")
  local payments = ffi.cast("const payment*", calls)
  local row_of, gold = ffi.new("int32_t[?]", size + 1), ffi.new("double[?]", size, 1000)
  for id = 0, size do row_of[id] = id - 1 end
  local function pay(from, to, amount)
    if from < 0 or from > size or to < 0 or to > size or amount < 1 or amount > 1000000 then return false end
    local payer, payee = row_of[from], row_of[to]
    if payer < 0 or payee < 0 or gold[payer] < amount then return false end
    gold[payer] = gold[payer] - amount
    gold[payee] = gold[payee] + amount
    return true
  end
  return function(trades)
    for i = 0, trades - 1 do pay(payments[i].from, payments[i].to, payments[i].amount) end
  end, function()
    return weighted_sum(size, function(i) return gold[i] end)
  end
end

-- Edges lie in one array, on a list from each end. A tally is one scan of that array.
function games.social(size)
  local people = ffi.new("struct { double given, received; int32_t outgoing, incoming; }[?]", size)
  local edges = ffi.new("struct { int32_t who, whom, weight, live, next_out, next_in; }[?]", 4 * size + 1)
  local used, live = 0, 0
  local function link(who, whom, weight)
    local at = people[who].outgoing
    while at ~= 0 and edges[at].whom ~= whom do at = edges[at].next_out end
    if at == 0 then
      used, live = used + 1, live + 1
      at = used
      local e = edges[at]
      e.who, e.whom, e.live, e.next_out, e.next_in = who, whom, 1, people[who].outgoing, people[whom].incoming
      people[who].outgoing, people[whom].incoming = at, at
    end
    edges[at].weight = weight
  end
  local function tally_given()
    for i = 0, size - 1 do people[i].given = 0 end
    for at = 1, used do
      local e = edges[at]
      people[e.who].given = people[e.who].given + e.weight * e.live
    end
  end
  local function tally_received()
    for i = 0, size - 1 do people[i].received = 0 end
    for at = 1, used do
      local e = edges[at]
      people[e.whom].received = people[e.whom].received + e.weight * e.live
    end
  end
  local function erase_list(at, next)
    while at ~= 0 do
      live = live - edges[at].live
      edges[at].live = 0
      at = edges[at][next]
    end
  end
  return function(tallies)
    for i = 0, 4 * size - 1 do link(rshift(i, 2), random(size), random(1001)) end
    for _ = 1, tallies do
      tally_given()
      tally_received()
    end
    for who = 9, size - 1, 10 do
      erase_list(people[who].outgoing, "next_out")
      erase_list(people[who].incoming, "next_in")
      people[who].given, people[who].received = 0, 0
    end
  end, function()
    return live + weighted_sum(size, function(i) return people[i].given + 3 * people[i].received end)
  end
end

-- The board has a margin of three empty squares, so a line needs no test for the edge, and no branch.
function games.connect4()
  local width = 10
  local boards, height, open = ffi.new("uint8_t[2][128]"), ffi.new("uint8_t[7]"), ffi.new("uint8_t[7]")
  local red_wins, moves_played = 0, 0
  local function run(board, at, step)
    return board[at + step] * (1 + board[at + 2 * step] * (1 + board[at + 3 * step]))
  end
  local function line(board, at, step) return run(board, at, step) + run(board, at, -step) end
  local function play()
    ffi.fill(boards, ffi.sizeof(boards))
    for column = 0, 6 do height[column], open[column] = 0, column end
    local count = 7
    for discs = 0, 41 do
      local choice = random(count)
      local column, board = open[choice], boards[band(discs, 1)]
      local at = (height[column] + 3) * width + column + 3
      board[at], height[column], moves_played = 1, height[column] + 1, moves_played + 1
      if max(line(board, at, 1), line(board, at, width), line(board, at, width + 1), line(board, at, width - 1)) >= 3 then
        red_wins = red_wins + 1 - band(discs, 1)
        return
      end
      if height[column] == 6 then
        count = count - 1
        for i = choice, count - 1 do open[i] = open[i + 1] end
      end
    end
  end
  return repeated(play), function() return red_wins + 1000000 * moves_played end
end

function games.churn(size)
  local hits = ffi.new("double[?]", size)
  local bullets, count = ffi.new("struct { int32_t life, tower; }[?]", 21 * size), 0
  local function tick()
    local fired, kept = count, 0
    for tower = 0, size - 1 do
      bullets[fired + tower].life, bullets[fired + tower].tower = random(20) + 1, tower
    end
    for i = 0, fired + size - 1 do
      local life, tower = bullets[i].life - 1, bullets[i].tower
      if life == 0 then
        hits[tower] = hits[tower] + 1
      else
        bullets[kept].life, bullets[kept].tower = life, tower
        kept = kept + 1
      end
    end
    count = kept
  end
  return repeated(tick), function()
    return count + weighted_sum(size, function(i) return hits[i] end)
  end
end

return games
