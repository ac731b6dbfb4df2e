// The Debian and Ubuntu packages that testing a Linux desktop app needs.

export const ADDON_PACKAGES =
  'g++ make python3 libx11-dev libxext-dev libxtst-dev libxi-dev libxdamage-dev libxres-dev';
export const PRIVATE_DESKTOP_PACKAGES = 'xvfb dbus at-spi2-core openbox';
export const RECOGNITION_PACKAGES = 'tesseract-ocr tesseract-ocr-eng';
