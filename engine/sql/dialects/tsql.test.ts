import { testDialect } from '@/test/dialect-tester';

testDialect('mssql', {
  views: [
    [
      `CREATE VIEW [s].[v] WITH SCHEMABINDING, VIEW_METADATA AS SELECT [k y] = a, 'z' = b + 1, COUNT_BIG(*) n FROM s.t GROUP BY a, b WITH CHECK OPTION
      GO
      CREATE UNIQUE CLUSTERED INDEX ix ON s.v ([k y])`,
      'k y = t.a; z < t.b; n | t.a, t.b',
    ],
    ['ALTER VIEW s.v (p, q) AS WITH r AS (SELECT a, b FROM t) SELECT a, b FROM r', 'p = t.a; q = t.b'],
    [
      "SELECT x = o.p, y = z.c FROM t CROSS APPLY OPENJSON(t.a) WITH (p int '$.p', q nvarchar(max) AS JSON) o OUTER APPLY (SELECT TOP 1 c FROM u WHERE u.id = t.id ORDER BY d) z",
      'x < t.a; y = u.c | t.id, u.d, u.id',
    ],
    [
      "SELECT x = STUFF((SELECT ',' + c FROM u WHERE u.id = t.id ORDER BY d FOR XML PATH(''), TYPE).value('.', 'nvarchar(max)'), 1, 1, '') FROM t",
      'x < u.c | t.id, u.d, u.id',
    ],
    [
      'SELECT x = DATEADD(dd, 1, a), y = DATEDIFF(mi, a, b), z = DATENAME(weekday, a), p = CONVERT(varchar(10), b, 120), q = TRY_PARSE(a AS int), r = a COLLATE Latin1_General_CI_AS, DATETRUNC(month, a) m, IIF(a = 1, b, id) i FROM t',
      'x < t.a; y < t.a, t.b; z < t.a; p < t.b; q < t.a; r < t.a; m < t.a; i < t.a, t.b, t.id',
    ],
    [
      'SELECT id, [1] AS x, [k] AS y FROM t PIVOT (SUM(a) FOR b IN ([1], [k])) p',
      'id = t.id; x < t.a, t.b; y < t.a, t.b | t.b, t.id',
    ],
    [
      "SELECT value AS x, n.c.value('.', 'int') AS y FROM t CROSS APPLY STRING_SPLIT(a, ',') CROSS APPLY t.b.nodes('/r') n(c)",
      'x < t.a; y < t.b',
    ],
    ['SELECT p AS x FROM t CROSS APPLY (VALUES (a), (b)) z(p)', 'x = t.a, t.b'],
    ["SELECT a FROM t FOR SYSTEM_TIME AS OF '2020' WHERE CONTAINS(b, 'x')", 'a = t.a | t.b'],
    [
      'SELECT price£, größe AS x, day, month, level, [user] FROM k',
      'price£ = k.price£; x = k.größe; day = k.day; month = k.month; level = k.level; user = k.user',
    ],
    ['CREATE FUNCTION s.v (@p int) RETURNS TABLE AS RETURN (SELECT a FROM t WHERE b = @p)', 'a = t.a | t.b'],
    [
      "SELECT TOP 5 PERCENT WITH TIES STRING_AGG(a, ',') WITHIN GROUP (ORDER BY b) x FROM t TABLESAMPLE (10 PERCENT) ORDER BY id FOR JSON PATH",
      'x < t.a, t.b | t.id',
    ],
    [
      'SELECT x = CASE WHEN a = 1 THEN b END, y = (SELECT TOP 1 z = c FROM u ORDER BY z), p = ROW_NUMBER() OVER (ORDER BY id), "q" = a FROM t ORDER BY x',
      'x < t.a, t.b; y < u.c; p < t.id; q = t.a | t.a, t.b, u.c',
    ],
    [
      `SET ANSI_NULLS ON
      GO
      /* v */
      CREATE VIEW s.v WITH ENCRYPTION AS (SELECT a FROM t)
      GO
      EXEC sp_addextendedproperty 'a', 'b'`,
      'a = t.a',
    ],
    ['SELECT id, k, p FROM t UNPIVOT (p FOR k IN (a, b)) z', 'id = t.id; k < t.a, t.b; p = t.a, t.b'],
    ["SELECT a AS 'x', b 'y', id [p q] FROM db.s.t", 'x = t.a; y = t.b; p q = t.id'],
    ['SELECT z.id, z.a FROM t z (NOLOCK) JOIN u (NOLOCK) ON u.id = z.id', 'id = t.id; a = t.a | t.id, u.id'],
  ],
  jobs: [
    [
      'declare @v int while 1 = 1 begin insert v (x) values (@v) select top 1 @v = a from t end',
      'id; x = t.a; y',
    ],
    [
      "declare @v int = (select max(a) from t) exec sp_executesql N'insert v (x) values (@p)', N'@p int', @v",
      'id; x < t.a; y',
    ],
    [
      "declare @v int exec sp_executesql N'select @o = max(a) from t', N'@o int output', @o = @v output insert v (x) values (@v)",
      'id; x < t.a; y',
    ],
    [
      `SET NOCOUNT ON
      DECLARE @m int, @n varchar(10) = 'x'
      SELECT TOP 1 @m = a FROM s.t WITH (NOLOCK) ORDER BY b DESC
      INSERT s.v (x) SELECT @m + c FROM s.u
      PRINT 'done'`,
      'id; x < t.a, u.c; y | t.b',
    ],
    [
      `CREATE OR ALTER PROCEDURE [s].[load] @since AS date = NULL, @out int OUTPUT
      WITH EXECUTE AS OWNER AS
      BEGIN
      IF OBJECT_ID('tempdb..#k') IS NOT NULL DROP TABLE #k
      CREATE TABLE #k (p int NOT NULL PRIMARY KEY, q decimal(10, 2), CONSTRAINT pk UNIQUE (q))
      INSERT INTO #k SELECT a, b FROM t WHERE id > @since
      UPDATE k SET q = u.c FROM #k k JOIN u ON u.id = k.p
      BEGIN TRAN
      TRUNCATE TABLE v
      INSERT INTO v (x, y) SELECT p, q FROM #k
      COMMIT TRAN
      SET @out = @@ROWCOUNT
      RETURN 0
      END
      GO`,
      'id; x = t.a; y = t.b, u.c | t.a, t.id, u.id',
    ],
    [
      `DECLARE @k TABLE (p int, q int)
      INSERT @k SELECT a, b FROM t
      INSERT v (x) SELECT k.q FROM @k AS k`,
      'id; x = t.b; y | t.a',
    ],
    [
      'IF EXISTS (SELECT 1 FROM u WHERE c = 1) INSERT v (x) SELECT a FROM t ELSE INSERT v (x) SELECT b FROM t',
      'id; x = t.a, t.b; y | u.c',
    ],
    [
      'DECLARE @m int IF 1 = 1 SET @m = (SELECT MAX(a) FROM t) ELSE SELECT @m = MAX(c) FROM u UPDATE v SET x = @m',
      'id; x < t.a, u.c; y',
    ],
    [
      'DECLARE @p int, @q int DECLARE rows_ CURSOR LOCAL FAST_FORWARD FOR SELECT a, b FROM t OPEN rows_ FETCH NEXT FROM rows_ INTO @p, @q WHILE @@FETCH_STATUS = 0 BEGIN INSERT INTO v (x, y) VALUES (@p, @q) FETCH NEXT FROM rows_ INTO @p, @q END CLOSE rows_ DEALLOCATE rows_',
      'id; x = t.a; y = t.b',
    ],
    [
      'UPDATE TOP (10) z SET z.x += t.a, y = CASE WHEN t.b > 0 THEN 1 ELSE 0 END FROM t LEFT JOIN db.s.v z ON z.id = t.id',
      'id; x < t.a; y < t.b | t.id / job: v.id, v.x',
    ],
    ['UPDATE s.v SET x = t.a FROM s.v AS z JOIN t ON t.id = z.id', 'id; x = t.a; y | t.id / job: v.id'],
    [
      'UPDATE v SET x = a FROM v JOIN t ON t.id = v.id OPTION (MAXDOP 1)',
      'id; x = t.a; y | t.id / job: v.id',
    ],
    ['DELETE z FROM v z JOIN t ON t.id = z.id WHERE t.a < 0', 'id; x; y | t.a, t.id / job: v.id'],
    [
      ';WITH src AS (SELECT id, a FROM t) MERGE INTO v WITH (HOLDLOCK) AS tgt USING src ON tgt.id = src.id WHEN MATCHED AND tgt.x <> src.a THEN UPDATE SET tgt.x = src.a WHEN NOT MATCHED BY TARGET THEN INSERT (id, x) VALUES (id, a) WHEN NOT MATCHED BY SOURCE AND y = 1 THEN DELETE OUTPUT inserted.id, src.a INTO w (id, y);',
      'id = t.id; x = t.a; y | t.a, t.id / w: id = v.id; x; y = t.a | t.id, v.id / job: v.id, v.x, v.y',
    ],
    ['INSERT INTO v (x) OUTPUT inserted.x INTO w (y) SELECT a FROM t', 'id; x = t.a; y / w: id; x; y = v.x'],
    [
      'WITH ranked AS (SELECT ROW_NUMBER() OVER (PARTITION BY a ORDER BY b) AS rn FROM t) DELETE FROM ranked WHERE rn > 1',
      'id; x; y | t.a, t.b',
    ],
    [
      "BEGIN TRY BEGIN TRANSACTION; EXEC sp_executesql N'INSERT INTO v (x) SELECT a FROM t WHERE b = ''k'''; COMMIT; END TRY BEGIN CATCH IF @@TRANCOUNT > 0 ROLLBACK TRANSACTION; DECLARE @e nvarchar(4000) = ERROR_MESSAGE(); RAISERROR (@e, 16, 1) WITH NOWAIT; END CATCH",
      'id; x = t.a; y | t.b',
    ],
    [
      `USE [db]
      GO
      SET ANSI_NULLS ON
      GO
      DROP TABLE IF EXISTS #k
      SELECT a AS p INTO #k FROM t UNION ALL SELECT c FROM u
      ALTER TABLE #k ADD q int
      CREATE CLUSTERED INDEX ix ON #k (p)
      UPDATE #k SET q = (SELECT MAX(d) FROM u)
      INSERT INTO v (x, y) SELECT p, q FROM #k ORDER BY p OFFSET 0 ROWS FETCH NEXT 5 ROWS ONLY
      GO 2`,
      'id; x = t.a, u.c; y < u.d | t.a, u.c',
    ],
    ["DECLARE @s varchar(max) = '' SELECT @s += a FROM t INSERT v (x) VALUES (@s)", 'id; x < t.a; y'],
    [
      'SELECT * INTO #k FROM t WHERE 1 = 0 INSERT #k SELECT id, c, d FROM u INSERT v SELECT * FROM #k',
      'id = u.id; x = u.c; y = u.d',
    ],
    [
      'DECLARE @m int = (SELECT MAX(c) FROM u); INSERT v (x) SELECT a FROM t WHERE b > @m',
      'id; x = t.a; y | t.b, u.c',
    ],
    [
      `CREATE PROC s.p AS
      SET NOCOUNT ON;
      SELECT a, b INTO #k FROM t
      UPDATE v SET x = k.a FROM #k k WHERE k.b = v.id
      IF @@ROWCOUNT = 0 BEGIN
      INSERT INTO v (y) SELECT c FROM u
      END ELSE BEGIN PRINT 'x' END`,
      'id; x = t.a; y = u.c | t.b / job: v.id',
    ],
    [
      "ALTER PROCEDURE s.p (@a int, @b varchar(5) = 'x') AS BEGIN WITH z AS (SELECT a FROM t) INSERT INTO v (x) SELECT a FROM z END",
      'id; x = t.a; y',
    ],
    [
      'UPDATE z SET x = r.n FROM v z CROSS APPLY (SELECT SUM(a) n FROM t WHERE t.id = z.id) r',
      'id; x < t.a; y | t.id / job: v.id',
    ],
    [
      'UPDATE [z] SET [z].[x] = [t].[a] FROM [db].[s].[v] [z] WITH (ROWLOCK), [s].[t] WHERE [t].[id] = [z].[id]',
      'id; x = t.a; y | t.id / job: v.id',
    ],
    ['UPDATE t SET t.x = z.a FROM v t JOIN s.t z ON z.id = t.id', 'id; x = t.a; y | t.id / job: v.id'],
    [
      'WITH z AS (SELECT id, a FROM t) UPDATE q SET x = z.a FROM v q JOIN z ON z.id = q.id',
      'id; x = t.a; y | t.id / job: v.id',
    ],
    [
      'DECLARE @m int; SELECT @m = COUNT(*) FROM t WHERE a = 1; IF @m > 0 INSERT v (x) SELECT c FROM u',
      'id; x = u.c; y | t.a',
    ],
    [
      'DECLARE @m int, @n int; SELECT @m = MIN(a), @n = MAX(b) FROM t; WHILE @m <= @n BEGIN INSERT v (x) VALUES (@m); SET @m = @m + 1; END',
      'id; x < t.a; y | t.b',
    ],
    ['SELECT a AS p INTO ##g FROM t; INSERT INTO v (x) SELECT p FROM tempdb..##g', 'id; x = t.a; y'],
    ['SELECT x = a, y = b INTO s.v FROM t', 'id; x = t.a; y = t.b'],
    ['INSERT INTO v WITH (TABLOCK) (x) SELECT TOP (@n) a FROM t (NOLOCK)', 'id; x = t.a; y'],
    [
      "BEGIN TRY SELECT a INTO #k FROM t END TRY BEGIN CATCH INSERT INTO w (x) SELECT ERROR_NUMBER(); THROW 50000, 'x', 1; END CATCH INSERT v (x) SELECT a FROM #k",
      'id; x = t.a; y',
    ],
    [
      'DECLARE @k AS TABLE (p int); DELETE FROM t OUTPUT deleted.a INTO @k WHERE b = 1; INSERT v (x) SELECT p FROM @k',
      'id; x = t.a; y | t.b / job: t.b',
    ],
    ['DELETE FROM v FROM v JOIN t ON t.id = v.id', 'id; x; y | t.id / job: v.id'],
    ['DELETE FROM v WHERE NOT EXISTS (SELECT * FROM t WHERE t.id = v.id)', 'id; x; y | t.id / job: v.id'],
    [
      'MERGE v AS z USING (VALUES (1, (SELECT MAX(a) FROM t))) AS r (id, p) ON z.id = r.id WHEN NOT MATCHED THEN INSERT (x) VALUES (r.p);',
      'id; x < t.a; y / job: v.id',
    ],
    [
      'DECLARE @d date = GETDATE(); SET @d = DATEADD(day, -1, @d); SET IDENTITY_INSERT v ON; SET TRANSACTION ISOLATION LEVEL READ UNCOMMITTED; INSERT v (x) SELECT a FROM t WHERE b > @d; SET IDENTITY_INSERT v OFF',
      'id; x = t.a; y | t.b',
    ],
  ],
  blindSpots: [
    [
      'job',
      "DECLARE @sql nvarchar(max) = 'insert into v select * from s.t'; EXEC (@sql)",
      'SQL that is put together as the script runs',
    ],
    ['job', 'EXEC s.refresh 1; INSERT v (x) SELECT a FROM t', 'a call to the procedure s.refresh'],
    [
      'job',
      'CREATE TABLE #k (n int IDENTITY(1,1), p int, q AS p * 2) INSERT #k SELECT a FROM t INSERT v (x, y) SELECT p, q FROM #k',
      'a computed column of a temporary table',
    ],
    ['view', 'SELECT z.p FROM t CROSS APPLY s.fn(t.a) z', 'What s.fn() reads is unknown'],
    [
      'job',
      'WITH z AS (SELECT v.x, t.a FROM v JOIN t ON t.id = v.id) UPDATE z SET x = a',
      'an UPDATE through a CTE',
    ],
    ['job', 'INSERT INTO v SELECT a, b FROM t', 'It fills 2 of the 3 columns of v, and does not say which'],
    [
      'job',
      'CREATE TRIGGER tr ON t AFTER INSERT AS INSERT INTO v (x) SELECT a FROM inserted',
      'the trigger that it creates',
    ],
    [
      'job',
      'CREATE TABLE #k (p int); INSERT #k EXEC s.p; INSERT v (x) SELECT p FROM #k',
      'the rows of a stored procedure',
    ],
  ],
});
