-- AlterTable
ALTER TABLE "FixBuild" DROP COLUMN "heartbeatAt",
ADD COLUMN     "isClaimed" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "workerId" TEXT;
