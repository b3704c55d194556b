INSERT INTO db.visits
SELECT SCENARIO, toDateTime(day, 'UTC') + cityHash64(seed, 1) % 86400, country, channel, device, store,
    round(20 * exp(1.5 * (cityHash64(seed, 2) % 1000 / 1000)), 2), cityHash64(seed, 3) % 3000,
    cityHash64(seed, 4) % 100 < if(channel = 'ads', 10, 40)
FROM (
    SELECT (SCENARIO, SALT, number) AS seed, toDate('2026-09-01') + number % 91 AS day,
        ['DE', 'DE', 'DE', 'FR', 'FR', 'US', 'US', 'ES', 'IT'][cityHash64(seed, 5) % 9 + 1] AS country,
        ['web', 'web', 'app', 'ads'][cityHash64(seed, 6) % 4 + 1] AS channel,
        ['phone', 'phone', 'desktop'][cityHash64(seed, 7) % 3 + 1] AS device,
        cityHash64(seed, 8) % 8 AS store, ['north', 'south', 'east', 'west'][store % 4 + 1] AS region
    FROM numbers(91 * 2400)
)
WHERE cityHash64(seed, 9) % 10000 / 10000 < 0.3 * if(toDayOfWeek(day) > 5, 0.7, 1)
    * (0.96 + cityHash64(SCENARIO, SALT, day) % 81 / 1000) * (PLANTED)
