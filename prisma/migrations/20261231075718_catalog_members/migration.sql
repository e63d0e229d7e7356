-- AlterTable
ALTER TABLE "Catalog" ADD COLUMN     "isLimited" BOOLEAN NOT NULL DEFAULT false;

-- CreateTable
CREATE TABLE "CatalogMember" (
    "catalogId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,

    CONSTRAINT "CatalogMember_pkey" PRIMARY KEY ("catalogId","userId")
);

-- CreateIndex
CREATE INDEX "CatalogMember_userId_idx" ON "CatalogMember"("userId");

-- AddForeignKey
ALTER TABLE "CatalogMember" ADD CONSTRAINT "CatalogMember_catalogId_fkey" FOREIGN KEY ("catalogId") REFERENCES "Catalog"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "CatalogMember" ADD CONSTRAINT "CatalogMember_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE CASCADE ON UPDATE CASCADE;
