-- AlterTable
ALTER TABLE "Catalog" ADD COLUMN     "followerId" TEXT;

-- AlterTable
ALTER TABLE "Scan" ADD COLUMN     "isLive" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "ChangeFeed" (
    "catalogId" TEXT NOT NULL,
    "isOn" BOOLEAN NOT NULL DEFAULT true,
    "position" JSONB,
    "scanId" INTEGER,
    "nextPosition" JSONB,
    "changedUrns" JSONB,
    "readWholeAt" TIMESTAMPTZ(3),
    "heardAt" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "behindSince" TIMESTAMPTZ(3),
    "waiting" INTEGER NOT NULL DEFAULT 0,
    "problem" TEXT,
    "retryAt" TIMESTAMPTZ(3),

    CONSTRAINT "ChangeFeed_pkey" PRIMARY KEY ("catalogId")
);

-- AddForeignKey
ALTER TABLE "ChangeFeed" ADD CONSTRAINT "ChangeFeed_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- An upgrade does not start scans and notifications that nobody asked for.
INSERT INTO "ChangeFeed" ("catalogId", "isOn") SELECT id, false FROM "Catalog" WHERE kind = 'datahub';
