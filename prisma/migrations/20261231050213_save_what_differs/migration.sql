-- AlterTable
ALTER TABLE "Finding" ALTER COLUMN "lastSeenScanId" DROP NOT NULL;

-- CreateTable
CREATE TABLE "StagedFinding" (
    "scanId" INTEGER NOT NULL,
    "attempt" INTEGER NOT NULL,
    "id" TEXT NOT NULL,
    "detail" JSONB NOT NULL,
    "proposal" JSONB NOT NULL,
    "rest" JSONB NOT NULL,

    CONSTRAINT "StagedFinding_pkey" PRIMARY KEY ("scanId","attempt","id")
);

-- AddForeignKey
ALTER TABLE "StagedFinding" ADD CONSTRAINT "StagedFinding_scanId_fkey" FOREIGN KEY ("scanId") REFERENCES "Scan"("id") ON DELETE CASCADE ON UPDATE CASCADE;

UPDATE "Finding" f SET "lastSeenScanId" = NULL
FROM (SELECT "catalogId", max(id) AS id FROM "Scan" WHERE status = 'succeeded' GROUP BY 1) AS latest
WHERE f."catalogId" = latest."catalogId" AND f."lastSeenScanId" = latest.id;
